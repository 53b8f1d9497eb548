# The language servers of TypeScript, Python and Go. TypeScript 7's is the project's own `tsc`.
npm install --prefix .cache/language-servers/npm --ignore-scripts --save-exact --prefer-offline --no-audit \
  pyright@1.1.414 typescript-language-server@5.3.0 typescript@5.9.3
[ -x .cache/language-servers/go/bin/gopls ] ||
  micromamba create -q -y -p "$PWD/.cache/language-servers/go" -c conda-forge --no-deps gopls=0.20.0
