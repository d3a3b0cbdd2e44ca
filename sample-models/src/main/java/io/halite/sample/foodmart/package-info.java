/**
 * Mondrian's FoodMart: a grocer's sales, stock and payroll, and the SQL that an OLAP server sends
 * for them. Rows come from {@code net.hydromatic:foodmart-data-json} and queries from {@code
 * net.hydromatic:foodmart-queries}.
 */
package io.halite.sample.foodmart;
