appId: org.spirscope.app
productName: SpirScope
artifactName: spirscope-${version}-${os}-${arch}.${ext}
icon: resources/icon.png
publish: null

directories:
  output: dist

files:
  - out/{main,node,preload,renderer}/**
  - resources/**
  - LICENSE
  - THIRD-PARTY-NOTICES.md
  # Electron has Node-API 10, so it takes the ready-made binaries of better-sqlite3 13.
  - '!node_modules/better-sqlite3-node20/**'
  - '!node_modules/better-sqlite3/{build,deps,src}/**'
npmRebuild: false

# Everything stays unpacked. The native SQLite module cannot be loaded from an archive, and the worker threads with
# all that they import then load as they do in plain Node.
asar: false

fileAssociations:
  - ext: spv
    name: SPIR-V module
    description: SPIR-V module
    mimeType: application/x-spirv
    role: Viewer
  - ext: spvasm
    name: SPIR-V assembly
    description: SPIR-V assembly
    mimeType: text/x-spirv
    role: Viewer
  - ext: spirscope
    name: SpirScope session
    description: SpirScope session
    mimeType: application/x-spirscope
    role: Viewer

linux:
  target: [AppImage, tar.gz]
  category: Development
  # The desktop ties the window to its launcher by the `desktopName` in package.json.
  syncDesktopName: true

mac:
  target: dmg
  category: public.app-category.developer-tools
  # Ad hoc: without any signature, Apple silicon does not start it.
  identity: '-'
  hardenedRuntime: false

win:
  target: nsis

nsis:
  # File associations need an installation for all users.
  perMachine: true
  oneClick: false
