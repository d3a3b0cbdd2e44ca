/** The relations that users declare, and the identity of the files beneath them. */
package io.halite.table;
