package io.halite.type;

import java.io.Serializable;

/** A name, in the spelling that it was given, and a type. */
public record Column(String name, DataType type) implements Serializable {}
