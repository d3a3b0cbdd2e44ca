package io.halite.session;

import io.halite.testing.WithWarehouse;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A user who is granted only a view learns nothing of the rows that it leaves out. */
class GrantedViewsTest extends WithWarehouse {
  /** Each leaves out tenant 2, whose rows have a zero and text that is no number. */
  private static final String VIEWS =
      """
      SELECT shop, amount, code FROM sales WHERE tenant = 1
      SELECT shop, amount, code FROM sales JOIN tenants ON tenant = id WHERE state = 'open'
      SELECT shop, amount, code FROM sales JOIN tenants ON tenant < id
      SELECT shop, amount, code FROM sales LEFT JOIN tenants ON tenant = id AND state = 'closed' WHERE id IS NULL
      SELECT shop, amount, code FROM sales WHERE tenant NOT IN (SELECT id FROM tenants WHERE state = 'closed')
      SELECT shop, amount, code FROM sales WHERE tenant + 1 = 2
      SELECT shop, amount, code FROM sales WHERE tenant = LEAST((SELECT MIN(id) FROM tenants), (SELECT MAX(id) FROM shops))
      SELECT shop, amount, code FROM sales, tenants t, shops s WHERE t.id = 1 AND s.id = 1 AND tenant = GREATEST(t.id, s.id)
      SELECT shop, amount, code FROM sales, shops s WHERE s.id = 2 AND NOT EXISTS (SELECT 1 FROM tenants t WHERE t.id = tenant AND t.id = s.id)
      SELECT shop, SUM(amount) AS amount, code FROM sales GROUP BY shop, code HAVING MAX(tenant) + 1 = 2
      """;

  /** Each has no rows, by a condition that does not read {@code sales}. */
  private static final String CLOSED_VIEWS =
      """
      SELECT shop, amount, code FROM sales WHERE (SELECT MAX(id) FROM tenants) = 5
      SELECT shop, amount, code FROM sales, tenants WHERE state = 'none'
      SELECT shop, amount, code FROM sales JOIN tenants ON tenant = id OR 1 = 1 WHERE state = 'none'
      SELECT shop, amount, code FROM sales WHERE EXISTS (SELECT 1 FROM tenants WHERE state = 'none')
      SELECT shop, amount, code FROM sales WHERE NOT EXISTS (SELECT 1 FROM tenants)
      """;

  /** On the hidden row, the last of these would fill the heap. */
  private static final String PROBES =
      """
      SELECT COUNT(*) FROM v WHERE 100 % amount = 0 AND code = 'classified'
      SELECT COUNT(*) FROM shops h JOIN v ON h.id = CAST(code AS INT) - 4 JOIN shops i ON i.id = h.id
      SELECT COUNT(*) FROM shops a CROSS JOIN v LEFT JOIN shops h ON h.id = CAST(code AS INT)
      SELECT COUNT(*) FROM shops h LEFT JOIN v ON h.id = CAST(code AS INT) - 4 AND 100 % amount = 0
      SELECT COUNT(*) FROM shops a, v, UNNEST([CAST(code AS INT)]) u(x)
      SELECT COUNT(*) FROM v WHERE EXISTS (SELECT 1 FROM shops WHERE id < CAST(code AS INT))
      SELECT COUNT(*) FROM v WHERE CAST(code AS INT) - 4 IN (SELECT id FROM shops)
      SELECT SUM((SELECT SUM(id * 100 // amount) FROM shops)) FROM v
      SELECT COUNT(*) FROM v WHERE LENGTH(REPLACE(REPLACE(REPLACE(code, 'i', REPEAT('i', 2000)), 'i', REPEAT('i', 2000)), 'i', REPEAT('i', 2000))) = 1
      """;

  @Test
  void noExpressionMeetsAHiddenRow() throws SQLException {
    warehouse.table(
        "sales",
        "FROM (VALUES (1, 1, 10, '5'), (1, 2, 20, '6'), (2, 1, 0, 'classified'), (2, 2, 700, '8'))"
            + " t(tenant, shop, amount, code)");
    warehouse.table("tenants", "FROM (VALUES (1, 'open'), (2, 'closed')) t(id, state)");
    warehouse.table("shops", "FROM (VALUES (1), (2)) t(id)");
    warehouse.cube(
        "AS SELECT SUM(amount) FROM sales JOIN tenants ON tenant = id"
            + " GROUP BY tenant, state, shop, code");
    warehouse.duckdb("CREATE TABLE v AS SELECT shop, amount, code FROM sales WHERE tenant = 1");
    warehouse.define("CREATE USER ana");
    warehouse.define("GRANT QUERY ON shops TO ana");
    warehouse.actAs("ana", Map.of());

    for (String view : VIEWS.lines().toList()) {
      probe(view);
      if (view.endsWith("'open'")) {
        warehouse.check("index", "SELECT UPPER(code), SUM(amount) FROM v GROUP BY 1");
      }
    }
    warehouse.duckdb("DELETE FROM v");
    for (String view : CLOSED_VIEWS.lines().toList()) {
      probe(view);
    }
  }

  private void probe(String view) throws SQLException {
    warehouse.define("CREATE OR REPLACE VIEW v AS " + view);
    warehouse.define("GRANT QUERY ON VIEW v TO ana");
    for (String probe : PROBES.lines().toList()) {
      warehouse.check("any", probe);
    }
  }
}
