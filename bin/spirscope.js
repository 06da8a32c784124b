#!/usr/bin/env node
import module from 'node:module';

// From Node 22 on, this spares later launches the compiling of the bundles.
module.enableCompileCache?.();
await import('../out/node/cli.js');
