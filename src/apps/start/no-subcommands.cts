// What Commander gets for `node:child_process`, which it needs only to run other programs as subcommands.
module.exports = {};
