package io.halite.cli.kylin;

import io.halite.error.ErrorCode;
import io.halite.sql.parser.SqlExpressions;
import io.halite.sql.parser.Tokens;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The columns that a Kylin model can name. It writes ALIAS.COLUMN, DATABASE.TABLE.COLUMN or a bare
 * name, and counts computed columns among the fact table's. Halite's have bare names.
 *
 * @param members the fact table first
 */
record Scope(List<Member> members, Collection<String> computed) {
  record Member(String alias, TableName table, List<Column> columns) {
    boolean has(String column) {
      return columns.stream().anyMatch(each -> Names.same(each.name(), column));
    }
  }

  /** SQL for a column as Kylin's JSON names it: with dots, and never with quotes. */
  String column(String identity) {
    return column(List.of(identity.split("\\.", -1)), new HashSet<>());
  }

  /** The same for a member's own column, even if a computed one has its name. */
  String column(Member member, String name) {
    return column(List.of(member.alias, name), new HashSet<>());
  }

  String expression(String sql) {
    return SqlExpressions.renameColumns(sql, parts -> column(parts, new HashSet<>()));
  }

  /** The aliases of the tables whose own columns an expression reads. */
  Set<String> aliasesIn(String sql) {
    Set<String> aliases = new HashSet<>();
    SqlExpressions.renameColumns(sql, parts -> column(parts, aliases));
    return aliases;
  }

  private String column(List<String> parts, Set<String> aliases) {
    String name = parts.get(parts.size() - 1);
    String table = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    boolean isComputed = computed.stream().anyMatch(each -> Names.same(each, name));
    if (table == null && isComputed) {
      return Tokens.quoteIfNeeded(name);
    }
    List<Member> byAlias =
        members.stream().filter(each -> table == null || Names.same(each.alias, table)).toList();
    for (Member member : byAlias.isEmpty() ? members : byAlias) {
      if (member.has(name) && (!byAlias.isEmpty() || member.table.name().equalsIgnoreCase(table))) {
        aliases.add(member.alias);
        return Tokens.quoteIfNeeded(member.alias) + "." + Tokens.quoteIfNeeded(name);
      }
    }
    if (isComputed) {
      return Tokens.quoteIfNeeded(name);
    }
    throw ErrorCode.UNDEFINED_COLUMN.error("there is no column " + String.join(".", parts));
  }
}
