/**
 * Plans a new query from the remembered meanings of its select items, conditions and keys. {@link
 * Phrasebook} is the way in.
 */
package io.halite.sql.phrase;
