package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.AliasNamespace;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.util.Util;

/** A table under an alias with a list of columns. Those past the list's end keep their names. */
final class RenamedColumns extends AliasNamespace {
  RenamedColumns(HaliteValidator validator, SqlCall alias, SqlNode enclosing) {
    super(validator, alias, enclosing);
  }

  SqlValidatorNamespace source() {
    return requireNonNull(validator.getNamespace(call.operand(0)));
  }

  @Override
  protected RelDataType validateImpl(RelDataType target) {
    RelDataType row = source().getRowType();
    List<SqlNode> given = Util.skip(call.getOperandList(), 2);
    return given.size() < row.getFieldCount()
        ? DistinctNames.row(names(given, row), row)
        : super.validateImpl(target);
  }

  /** The list of a WITH item, with a name for each column of its query. */
  static SqlNodeList complete(SqlNodeList given, RelDataType row) {
    if (given.size() >= row.getFieldCount()) {
      return given;
    }
    SqlParserPos position = given.getParserPosition();
    SqlNodeList all = new SqlNodeList(position);
    names(given, row).forEach(name -> all.add(new SqlIdentifier(name, position)));
    return all;
  }

  private static List<String> names(List<SqlNode> given, RelDataType row) {
    List<String> names = new ArrayList<>(SqlIdentifier.simpleNames(given));
    names.addAll(Util.skip(row.getFieldNames(), given.size()));
    return DistinctNames.of(names);
  }
}
