#!/usr/bin/env node
// Starts the native binary, which npm installs as an optional package for this system.
// `monban install` registers that binary, so a hook never waits for Node.
// @ts-check
"use strict";

const { spawnSync } = require("node:child_process");
const { dirname, join } = require("node:path");

/** What a shell exits with when it cannot find a program. */
const NOT_FOUND = 127;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`monban: ${message}`);
  process.exit(NOT_FOUND);
}

/** @returns {string} */
function findBinary() {
  const { version, optionalDependencies } = require(join(__dirname, "..", "package.json"));
  // Windows on Arm runs x64 programs.
  const name = process.platform === "win32" ? "monban-win32-x64" : `monban-${process.platform}-${process.arch}`;
  if (!(name in optionalDependencies)) {
    fail(`there is no binary for ${process.platform} on ${process.arch}. Build one with cargo.`);
  }
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    fail(`the package ${name} is missing. Install it too, or install monban again without --omit=optional.`);
  }
  const found = require(manifest).version;
  if (found !== version) {
    fail(`the package ${name} is version ${found}, and monban is ${version}. Install both again.`);
  }
  return join(dirname(manifest), "bin", process.platform === "win32" ? "monban.exe" : "monban");
}

const { error, signal, status } = spawnSync(findBinary(), process.argv.slice(2), { stdio: "inherit" });
if (error) {
  fail(error.message);
}
if (signal) {
  process.kill(process.pid, signal);
}
process.exit(status ?? 1);
