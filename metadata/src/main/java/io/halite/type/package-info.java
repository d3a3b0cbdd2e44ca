/** SQL types, and the boxed form that their values take everywhere inside Halite. */
package io.halite.type;
