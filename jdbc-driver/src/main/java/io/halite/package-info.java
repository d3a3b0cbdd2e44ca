/** The library's entry point. */
package io.halite;
