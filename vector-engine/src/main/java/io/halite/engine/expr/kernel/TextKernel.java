package io.halite.engine.expr.kernel;

/** A kernel that takes text as it comes, which may be as bytes. */
public interface TextKernel extends Kernel {}
