/** Users, groups, grants and row filters as immutable values, and what they let one user do. */
package io.halite.access;
