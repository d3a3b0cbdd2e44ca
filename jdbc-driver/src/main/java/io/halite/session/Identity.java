package io.halite.session;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.halite.access.User;
import io.halite.engine.expr.Expr;
import io.halite.error.ErrorCode;
import io.halite.sql.AnalyzedQuery;
import io.halite.table.Names;
import io.halite.table.Roots;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Who a session acts for. No statement changes it.
 *
 * @param user as it was on connecting
 * @param attributes by folded name
 * @param owner whose history its queries are. Tenants that share a user do not share that
 */
record Identity(User user, Map<String, String> attributes, FileRoots roots, String owner) {
  static Identity of(User user, Map<String, String> attributes, List<Path> roots) {
    Map<String, String> folded = new TreeMap<>();
    attributes.forEach(
        (name, value) -> {
          if (name.isEmpty() || value == null) {
            throw ErrorCode.INVALID_ARGUMENT.error("An attribute needs a name and a value");
          }
          if (folded.put(Names.fold(name), value) != null) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                "The attribute " + Names.quote(name) + " is given twice");
          }
        });
    Hasher owner = Hashing.sha256().newHasher().putUnencodedChars(user.id());
    folded.forEach(
        (name, value) -> owner.putUnencodedChars(Names.quote(name) + "=" + Names.quote(value)));
    return new Identity(
        user, Map.copyOf(folded), new FileRoots(Roots.of(roots)), owner.hash().toString());
  }

  /** The value of one of {@link AnalyzedQuery#attributes}, where null is a session with no user. */
  static Expr.Literal read(@Nullable Identity identity, String attribute) {
    if (attribute.equals(AnalyzedQuery.USER)) {
      return new Expr.Literal(identity == null ? null : identity.user.name(), DataType.VARCHAR);
    }
    String value = identity == null ? null : identity.attributes.get(attribute);
    if (value == null) {
      throw ErrorCode.UNDEFINED_PARAMETER.error(
          "The connection has no attribute "
              + Names.quote(attribute)
              + ", which the query or one of its row filters reads");
    }
    return new Expr.Literal(value, DataType.VARCHAR);
  }
}
