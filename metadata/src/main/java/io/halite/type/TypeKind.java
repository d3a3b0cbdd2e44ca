package io.halite.type;

/** The families of SQL types, each with the way that its values are held. */
public enum TypeKind {
  /** 0 or 1. */
  BOOLEAN(Representation.LONG),
  TINYINT(Representation.LONG),
  SMALLINT(Representation.LONG),
  INTEGER(Representation.LONG),
  BIGINT(Representation.LONG),
  /** A double that a float can hold exactly. */
  FLOAT(Representation.DOUBLE),
  DOUBLE(Representation.DOUBLE),
  /** The unscaled value: a Long if it fits in one, and only otherwise a BigInteger. */
  DECIMAL(Representation.LONG),
  /** A String. */
  VARCHAR(Representation.OBJECT),
  /** {@link Bytes}. */
  VARBINARY(Representation.OBJECT),
  /** Days since 1970. */
  DATE(Representation.LONG),
  /** Microseconds since midnight. */
  TIME(Representation.LONG),
  /** Microseconds since 1970 on a clock with no zone. */
  TIMESTAMP(Representation.LONG),
  /** Microseconds since 1970 in UTC. */
  TIMESTAMP_TZ(Representation.LONG),
  /** An {@link Interval}. */
  INTERVAL(Representation.OBJECT),
  /** A List of boxed elements. */
  ARRAY(Representation.OBJECT),
  /** A List of entries, each a List of a key and a value. */
  MAP(Representation.OBJECT),
  /** A List of boxed fields. */
  STRUCT(Representation.OBJECT);

  /** The Java type of a column's array. */
  public enum Representation {
    LONG,
    DOUBLE,
    OBJECT
  }

  private final Representation representation;

  TypeKind(Representation representation) {
    this.representation = representation;
  }

  public Representation representation() {
    return representation;
  }
}
