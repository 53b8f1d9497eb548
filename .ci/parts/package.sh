# The oldest supported Node with its npm 10, and the two newest long-term ones, for the install and protocol checks.
# Also the linter of the GitHub workflows.
[ -x .cache/node20/bin/node ] || micromamba create -q -y -p "$PWD/.cache/node20" -c conda-forge nodejs=20.19.6
[ -x .cache/node26/bin/node ] || micromamba create -q -y -p "$PWD/.cache/node26" -c conda-forge nodejs=26.10.0
[ -x .cache/node24/bin/actionlint ] ||
  micromamba create -q -y -p "$PWD/.cache/node24" -c conda-forge nodejs=24.16.0 actionlint=1.7.12

# The protocol's own test tools.
npm install --prefix .cache/protocol --ignore-scripts --save-exact --prefer-offline --no-audit --loglevel error \
  @modelcontextprotocol/conformance@0.1.16 @modelcontextprotocol/inspector@2.12.0
