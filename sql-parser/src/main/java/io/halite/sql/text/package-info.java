/**
 * What can be told of SQL without parsing it: its literals, where its statements end, whether it
 * holds a password, and the place of an error.
 */
package io.halite.sql.text;
