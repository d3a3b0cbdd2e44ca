/** The errors that users see, each with a fixed SQLSTATE. */
package io.halite.error;
