#!/usr/bin/env node
// CommonJS, because starting Node's loader of ES modules takes longer than optimizing a small shader.
void require('../out/node/launcher.cjs').loadProgram().runCommandLine();
