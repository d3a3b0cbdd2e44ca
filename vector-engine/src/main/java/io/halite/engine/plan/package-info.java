/** Operator plans as serializable values, and the interface through which they read rows. */
package io.halite.engine.plan;
