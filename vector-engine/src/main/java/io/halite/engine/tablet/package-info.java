/**
 * A large scan as Dremel serves it: cut into tablets, each of which a server reduces to a partial
 * result, which are merged as they come in.
 */
package io.halite.engine.tablet;
