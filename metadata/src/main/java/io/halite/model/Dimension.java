package io.halite.model;

import io.halite.type.DataType;
import java.io.Serializable;

/** An expression that indexes group by. Its name is the spelling that the model first used. */
public record Dimension(int id, String name, String sql, DataType type) implements Serializable {}
