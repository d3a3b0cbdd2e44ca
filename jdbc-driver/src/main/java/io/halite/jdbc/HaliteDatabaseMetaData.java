package io.halite.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaDatabaseMetaData;

/**
 * The answers that Avatica has wrong for Halite, or lacks. {@link HaliteMeta} lists the objects.
 */
final class HaliteDatabaseMetaData extends AvaticaDatabaseMetaData {
  private final HaliteConnection owner;

  HaliteDatabaseMetaData(AvaticaConnection connection) {
    super(connection);
    owner = (HaliteConnection) connection;
  }

  @Override
  public String getUserName() {
    return owner.backend().userName();
  }

  @Override
  public boolean usesLocalFiles() {
    return owner.backend().isLocal();
  }

  @Override
  public boolean supportsSubqueriesInQuantifieds() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossRollback() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossRollback() {
    return true;
  }

  @Override
  public boolean nullsAreSortedAtEnd() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return owner.backend().isReadOnly();
  }

  @Override
  public boolean nullsAreSortedHigh() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInDataManipulation() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInProcedureCalls() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInTableDefinitions() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInIndexDefinitions() {
    return false;
  }

  @Override
  public boolean supportsCatalogsInPrivilegeDefinitions() {
    return false;
  }

  @Override
  public boolean supportsDifferentTableCorrelationNames() {
    return false;
  }

  @Override
  public boolean supportsNonNullableColumns() {
    return false;
  }

  @Override
  public boolean supportsANSI92IntermediateSQL() {
    return false;
  }

  @Override
  public boolean supportsANSI92FullSQL() {
    return false;
  }

  @Override
  public boolean supportsExtendedSQLGrammar() {
    return false;
  }

  @Override
  public boolean supportsDataManipulationTransactionsOnly() {
    return false;
  }

  @Override
  public boolean supportsStoredFunctionsUsingCallSyntax() {
    return false;
  }

  @Override
  public boolean ownUpdatesAreVisible(int resultSetType) {
    return false;
  }

  @Override
  public boolean ownDeletesAreVisible(int resultSetType) {
    return false;
  }

  @Override
  public boolean ownInsertsAreVisible(int resultSetType) {
    return false;
  }

  @Override
  public boolean othersUpdatesAreVisible(int resultSetType) {
    return false;
  }

  @Override
  public boolean othersDeletesAreVisible(int resultSetType) {
    return false;
  }

  @Override
  public boolean othersInsertsAreVisible(int resultSetType) {
    return false;
  }

  @Override
  public boolean updatesAreDetected(int resultSetType) {
    return false;
  }

  @Override
  public boolean deletesAreDetected(int resultSetType) {
    return false;
  }

  @Override
  public boolean insertsAreDetected(int resultSetType) {
    return false;
  }

  @Override
  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlErrors.unwrap(this, type);
  }
}
