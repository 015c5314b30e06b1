// What Commander gets for `node:process`. Requiring the real module sets up all three standard streams.
module.exports = process;
