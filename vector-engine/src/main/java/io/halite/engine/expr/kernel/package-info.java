/** The loops that scalar functions run over vectors. */
package io.halite.engine.expr.kernel;
