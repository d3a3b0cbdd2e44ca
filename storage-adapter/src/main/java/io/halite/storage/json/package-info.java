/** Reads JSON through Jackson: objects one after another or in an array, with nested values. */
package io.halite.storage.json;
