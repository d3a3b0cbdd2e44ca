/** A database's memory limit, what statements reserve from it, and the file that they spill to. */
package io.halite.engine.memory;
