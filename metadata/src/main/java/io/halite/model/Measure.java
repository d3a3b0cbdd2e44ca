package io.halite.model;

import io.halite.type.DataType;
import java.io.Serializable;

/** One aggregate that indexes store, as a state that can be merged. */
public record Measure(int id, String name, String sql, DataType stateType)
    implements Serializable {}
