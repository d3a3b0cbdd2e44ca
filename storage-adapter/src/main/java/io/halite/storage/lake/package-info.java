/**
 * What the connectors to a lake's file formats and table systems implement, and what they are lent.
 */
package io.halite.storage.lake;
