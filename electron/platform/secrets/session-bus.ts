/**
 * The variables that libsecret needs to find the keyring on Linux, which many clients leave out when they launch a
 * server. Never for another `HOME`: whoever changed that does not mean this user's keyring.
 */
export function missingBusVariables(env: NodeJS.ProcessEnv, user: { uid: number; homedir: string }): NodeJS.ProcessEnv {
  const isStripped = !env.DBUS_SESSION_BUS_ADDRESS && !env.XDG_RUNTIME_DIR && env.HOME === user.homedir;
  return isStripped ? { XDG_RUNTIME_DIR: `/run/user/${user.uid}` } : {};
}
