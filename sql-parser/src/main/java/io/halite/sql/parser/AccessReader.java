package io.halite.sql.parser;

import io.halite.access.Grant;
import io.halite.access.Right;
import io.halite.access.RowFilter;
import io.halite.access.Target;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.statement.AccessChange;
import io.halite.sql.text.SourceText;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads the statements about users, groups, grants and row filters. */
final class AccessReader {
  private record Privilege(Right right, @Nullable String column) {}

  private final Tokens tokens;
  private final String schema;

  private AccessReader(Tokens tokens, String schema) {
    this.tokens = tokens;
    this.schema = schema;
  }

  /** Reads nothing and gives null if some other statement comes next. */
  static @Nullable AccessChange read(Tokens tokens, String schema) throws ParseException {
    return new AccessReader(tokens, schema).change();
  }

  private @Nullable AccessChange change() throws ParseException {
    if (tokens.accept("CREATE", "USER")) {
      boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
      String name = tokens.name();
      AccessChange.Password password =
          tokens.at("WITH") || tokens.at("PASSWORD") ? password() : null;
      return new AccessChange.CreateUser(
          name, ifNotExists, password, tokens.accept("IN", "GROUP") ? names() : List.of());
    } else if (tokens.accept("CREATE", "GROUP")) {
      boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
      String name = tokens.name();
      boolean hasMembers = tokens.accept("WITH", "USER") || tokens.accept("USER");
      return new AccessChange.CreateGroup(name, ifNotExists, hasMembers ? names() : List.of());
    } else if (tokens.accept("ALTER")) {
      return alter();
    } else if (tokens.accept("DROP", "USER")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new AccessChange.DropUser(tokens.name(), ifExists);
    } else if (tokens.accept("DROP", "GROUP")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new AccessChange.DropGroup(tokens.name(), ifExists);
    } else if (tokens.accept("GRANT")) {
      List<Grant> grants = grants("TO");
      return new AccessChange.Give(grants.get(0).target(), grants);
    } else if (tokens.accept("REVOKE")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      List<Grant> grants = grants("FROM");
      return new AccessChange.Revoke(grants.get(0).target(), grants, ifExists);
    } else if (tokens.accept("CREATE", "ROW", "FILTER")) {
      return createRowFilter(/* replace= */ false);
    } else if (tokens.accept("CREATE", "OR", "REPLACE", "ROW", "FILTER")) {
      return createRowFilter(/* replace= */ true);
    } else if (tokens.accept("DROP", "ROW", "FILTER")) {
      boolean ifExists = tokens.accept("IF", "EXISTS");
      String name = tokens.name();
      tokens.expect("ON");
      return new AccessChange.DropRowFilter(name, table(), ifExists);
    }
    return null;
  }

  private AccessChange alter() throws ParseException {
    if (tokens.accept("USER")) {
      return new AccessChange.SetPassword(tokens.name(), password());
    }
    if (!tokens.accept("GROUP")) {
      throw Tokens.unexpected(tokens.next(), "MODEL", "USER", "GROUP");
    }
    String name = tokens.name();
    boolean add = tokens.accept("ADD");
    if (!add && !tokens.accept("DROP")) {
      throw Tokens.unexpected(tokens.next(), "ADD USER", "DROP USER");
    }
    tokens.expect("USER");
    return new AccessChange.AlterGroup(name, add, names());
  }

  private AccessChange.@Nullable Password password() throws ParseException {
    tokens.accept("WITH");
    tokens.expect("PASSWORD");
    return tokens.accept("NULL") ? null : new AccessChange.Password(tokens.text());
  }

  private List<Grant> grants(String preposition) throws ParseException {
    Token first = tokens.next();
    List<Privilege> privileges = new ArrayList<>();
    do {
      Right right = tokens.accept("SELECT") ? Right.QUERY : tokens.oneOf(Right.values());
      if (tokens.accept("(")) {
        names().forEach(column -> privileges.add(new Privilege(right, column)));
        if (tokens.at(".")) {
          throw unsupported(tokens.next(), "a grant is on a whole column, with all of its fields");
        }
        tokens.expect(")");
      } else {
        privileges.add(new Privilege(right, null));
      }
    } while (tokens.accept(","));
    tokens.expect("ON");
    Target target = target();
    tokens.expect(preposition);
    List<Grant> grants = new ArrayList<>();
    for (String grantee : names()) {
      for (Privilege each : privileges) {
        if (each.column != null
            && (each.right != Right.QUERY || target.kind() != Target.Kind.TABLE)) {
          throw unsupported(first, "only QUERY on a table or view takes a list of columns");
        }
        grants.add(new Grant(grantee, each.right, target, each.column));
      }
    }
    return grants;
  }

  private Target target() throws ParseException {
    if (tokens.accept("DATABASE")) {
      return Target.DATABASE;
    }
    if (tokens.accept("SCHEMA")) {
      return Target.ofSchema(tokens.name());
    }
    if (tokens.accept("MODEL")) {
      return Target.ofModel(tokens.name());
    }
    return Target.ofTable(table());
  }

  private AccessChange createRowFilter(boolean replace) throws ParseException {
    String name = tokens.name();
    tokens.expect("ON");
    TableName table = table();
    tokens.expect("TO");
    List<String> grantees = names();
    tokens.expect("USING");
    tokens.expect("(");
    Token first = tokens.next();
    SqlNode condition = tokens.grammar().WholeExpression();
    String text = tokens.since(first);
    tokens.expect(")");
    if (tokens.grammar().parameterCount() > 0) {
      throw ErrorCode.UNDEFINED_PARAMETER.error("a row filter cannot have parameters");
    }
    return new AccessChange.CreateRowFilter(
        new RowFilter(name, table, grantees, text),
        replace,
        !Trees.find(condition, node -> node.isA(SqlKind.QUERY)).isEmpty());
  }

  private TableName table() throws ParseException {
    if (!tokens.accept("TABLE")) {
      tokens.accept("VIEW");
    }
    return tokens.tableName(schema);
  }

  private List<String> names() throws ParseException {
    List<String> names = new ArrayList<>();
    do {
      names.add(tokens.name());
    } while (tokens.accept(","));
    return names;
  }

  private static HaliteException unsupported(Token at, String message) {
    return SourceText.error(ErrorCode.NOT_SUPPORTED, Tokens.position(at), message);
  }
}
