/** Keeps layout files decoded in Arrow vectors, and searches them instead of scanning. */
package io.halite.storage.layout;
