/** The files of tables and layouts as sources for the engine. {@link Storage} is the way in. */
package io.halite.storage;
