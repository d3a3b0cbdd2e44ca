/**
 * SQL's operators, each with one rule that both checks its operands and builds its RexNode.
 *
 * <p>The RexCalls have Calcite's standard operators and their final types:
 *
 * <ul>
 *   <li>Comparisons, CASE, COALESCE, MOD, DIVIDE and floating-point arithmetic have operands that
 *       were cast to one type. Exact operands of PLUS, MINUS and MULTIPLY keep their own types.
 *   <li>Arithmetic on times and intervals is also PLUS, MINUS and MULTIPLY, with the time (or else
 *       the interval) first. A DATE is cast to TIMESTAMP before an interval is added.
 *   <li>An IN list is one call of {@link io.halite.sql.operator.Operators#IN}. BETWEEN is an AND,
 *       NULLIF is a CASE, and NOT IN and NOT LIKE are under a NOT.
 *   <li>{@code DATE '2025-01-31'} is a CAST of text. An interval literal counts months, or
 *       milliseconds with a fraction.
 * </ul>
 *
 * <p>Everything else is a call by name, found in the table of {@code io.halite.sql.function}. The
 * parser spells EXTRACT as {@code date_part('year', x)}, POSITION as {@code strpos}, TRIM as {@code
 * trim}, {@code ltrim} or {@code rtrim}, AT TIME ZONE as {@code timezone(zone, x)}, and gives
 * SUBSTRING, OVERLAY, TIMESTAMPADD and CURRENT_DATE plain arguments, with any unit as text.
 */
package io.halite.sql.operator;
