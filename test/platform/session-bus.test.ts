import { expect, test } from 'vitest';
import { missingBusVariables } from '@/platform/secrets/session-bus';

test.for([
  [{ HOME: '/home/user' }, { XDG_RUNTIME_DIR: '/run/user/1000' }],
  [{ HOME: '/scratch' }, {}],
  [{ HOME: '/home/user', XDG_RUNTIME_DIR: '/elsewhere' }, {}],
  [{ HOME: '/home/user', DBUS_SESSION_BUS_ADDRESS: 'unix:path=/elsewhere' }, {}],
])('with %j, the keychain is also given %j', ([env, added]) => {
  expect(missingBusVariables(env, { uid: 1000, homedir: '/home/user' })).toEqual(added);
});
