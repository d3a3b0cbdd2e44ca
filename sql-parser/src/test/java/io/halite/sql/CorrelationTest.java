package io.halite.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An outer reference must be, by position, the right column of the node that declares it. */
class CorrelationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          qty region | SELECT 1 FROM customer, sales WHERE EXISTS (SELECT 1 FROM crm.visit WHERE pages = qty) AND EXISTS (SELECT 1 FROM customer WHERE tier = region)
          qty region | SELECT (SELECT qty), (SELECT region) FROM sales
          qty region | SELECT 1 FROM sales GROUP BY qty, region HAVING (SELECT qty) > 1 AND (SELECT region) > 'a'
          qty region | SELECT (SELECT qty), (SELECT region) FROM sales GROUP BY qty, region
          id region | SELECT (SELECT id), (SELECT region), SUM(qty) FROM sales GROUP BY region, id
          id region | SELECT (SELECT CONCAT(id, region)) FROM sales GROUP BY region, id HAVING COUNT(*) > 1
          region qty id | SELECT 1 FROM sales GROUP BY qty, id, region HAVING 'a' IN (SELECT CONCAT(region, qty, id))
          qty tier | SELECT (SELECT (SELECT CONCAT(qty, tier))) FROM customer, sales GROUP BY qty, tier
          paid qty | SELECT (SELECT 1 FROM crm.visit JOIN customer ON paid WHERE pages = qty) FROM sales GROUP BY paid, qty
          qty pages | SELECT (SELECT (SELECT qty + pages) FROM crm.visit GROUP BY pages) FROM sales
          qty | SELECT SUM((SELECT qty)) FROM sales GROUP BY region
          qty pages | SELECT 1 FROM sales WHERE EXISTS (SELECT 1 FROM crm.visit WHERE EXISTS (SELECT 1 WHERE qty = pages))
          qty tier | SELECT 1 FROM sales s LEFT JOIN customer c ON EXISTS (SELECT 1 WHERE qty > 1 AND tier > 'a')
          region | SELECT 1 FROM sales s JOIN customer c ON c.id IN (SELECT LENGTH(region)), crm.visit
          qty tier | SELECT * FROM customer, sales, LATERAL (SELECT qty, tier) l
          qty | SELECT id FROM sales ORDER BY (SELECT qty)
          qty | SELECT 1 FROM sales WHERE id IN (SELECT qty UNION SELECT 2.5)
          """)
  void outerReferencesFindTheirColumns(String columns, String query) {
    List<String> found = new ArrayList<>();
    visit(new Shop().analyze(query).rel(), Map.of(), found);
    assertThat(String.join(" ", found)).isEqualToIgnoringCase(columns);
  }

  private static void visit(
      RelNode rel, Map<CorrelationId, RelDataType> outer, List<String> found) {
    Map<CorrelationId, RelDataType> rows = new HashMap<>(outer);
    for (CorrelationId id : rel.getVariablesSet()) {
      rows.put(id, (rel instanceof Join ? rel : rel.getInput(0)).getRowType());
    }
    rel.getInputs().forEach(input -> visit(input, rows, found));
    rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            visit(subquery.rel, rows, found);
            return super.visitSubQuery(subquery);
          }

          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            RelDataType row = rows.get(((RexCorrelVariable) access.getReferenceExpr()).id);
            found.add(
                row == null ? "undeclared" : row.getFieldNames().get(access.getField().getIndex()));
            return access;
          }
        });
  }
}
