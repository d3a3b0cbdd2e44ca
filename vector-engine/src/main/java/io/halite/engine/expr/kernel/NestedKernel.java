package io.halite.engine.expr.kernel;

/** A kernel that takes list and struct vectors as they are, since flattening would box them. */
@FunctionalInterface
public interface NestedKernel extends Kernel {}
