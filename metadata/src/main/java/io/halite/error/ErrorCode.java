package io.halite.error;

/** Every kind of failure, with the SQLSTATE that PostgreSQL gives it. */
public enum ErrorCode {
  CONNECTION_CLOSED("08003", Category.USER),
  CONNECTION_FAILED("08006", Category.RESOURCES),
  PROTOCOL_VIOLATION("08P01", Category.USER),
  NOT_SUPPORTED("0A000", Category.USER),
  TOO_MANY_ROWS("21000", Category.USER),
  NUMERIC_OVERFLOW("22003", Category.USER),
  INVALID_DATETIME("22007", Category.USER),
  DATETIME_OVERFLOW("22008", Category.USER),
  DIVISION_BY_ZERO("22012", Category.USER),
  INVALID_ENCODING("22021", Category.USER),
  INVALID_ARGUMENT("22023", Category.USER),
  INVALID_TEXT("22P02", Category.USER),
  BAD_FILE_FORMAT("22P04", Category.USER),
  INVALID_CURSOR_STATE("24000", Category.USER),
  READ_ONLY("25006", Category.USER),
  ACTIVE_TRANSACTION("25001", Category.USER),
  NO_TRANSACTION("25P01", Category.USER),
  FAILED_TRANSACTION("25P02", Category.USER),
  UNDEFINED_STATEMENT("26000", Category.USER),
  INVALID_AUTHORIZATION("28000", Category.USER),
  INVALID_PASSWORD("28P01", Category.USER),
  DEPENDENT_OBJECTS("2BP01", Category.USER),
  UNDEFINED_CURSOR("34000", Category.USER),
  UNDEFINED_SAVEPOINT("3B001", Category.USER),
  UNDEFINED_SCHEMA("3F000", Category.USER),
  CONCURRENT_CHANGE("40001", Category.RESOURCES),
  PERMISSION_DENIED("42501", Category.USER),
  SYNTAX_ERROR("42601", Category.USER),
  DUPLICATE_COLUMN("42701", Category.USER),
  AMBIGUOUS_COLUMN("42702", Category.USER),
  UNDEFINED_COLUMN("42703", Category.USER),
  UNDEFINED_OBJECT("42704", Category.USER),
  DUPLICATE_OBJECT("42710", Category.USER),
  GROUPING_ERROR("42803", Category.USER),
  TYPE_MISMATCH("42804", Category.USER),
  WRONG_OBJECT_TYPE("42809", Category.USER),
  UNDEFINED_FUNCTION("42883", Category.USER),
  UNDEFINED_TABLE("42P01", Category.USER),
  UNDEFINED_PARAMETER("42P02", Category.USER),
  DUPLICATE_CURSOR("42P03", Category.USER),
  DUPLICATE_STATEMENT("42P05", Category.USER),
  DUPLICATE_SCHEMA("42P06", Category.USER),
  DUPLICATE_TABLE("42P07", Category.USER),
  INVALID_COLUMN_REFERENCE("42P10", Category.USER),
  INVALID_DEFINITION("42P17", Category.USER),
  DISK_FULL("53100", Category.RESOURCES),
  OUT_OF_MEMORY("53200", Category.RESOURCES),
  SERVER_BUSY("53300", Category.RESOURCES),
  LIMIT_EXCEEDED("54000", Category.USER),
  WRONG_STATE("55000", Category.USER),
  CANCELLED("57014", Category.USER),
  TERMINATED("57P01", Category.RESOURCES),
  SHUTTING_DOWN("57P03", Category.RESOURCES),
  IDLE_TOO_LONG("57P05", Category.RESOURCES),
  IO_ERROR("58030", Category.RESOURCES),
  UNDEFINED_FILE("58P01", Category.USER),
  DUPLICATE_FILE("58P02", Category.USER),
  SOURCE_UNAVAILABLE("HV00N", Category.RESOURCES),
  INTERNAL_ERROR("XX000", Category.ENGINE),
  DATA_CORRUPTED("XX001", Category.RESOURCES);

  /** Who can put the failure right. */
  public enum Category {
    USER,
    ENGINE,
    RESOURCES
  }

  private final String sqlState;
  private final Category category;

  ErrorCode(String sqlState, Category category) {
    this.sqlState = sqlState;
    this.category = category;
  }

  public String sqlState() {
    return sqlState;
  }

  public Category category() {
    return category;
  }

  /** An exception of this kind, to be thrown by the caller. */
  public HaliteException error(String message) {
    return new HaliteException(this, message, null);
  }

  public HaliteException error(String message, Throwable cause) {
    return new HaliteException(this, message, cause);
  }
}
