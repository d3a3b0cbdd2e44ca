/**
 * Databases, sessions and the statements that they run. Nothing here knows JDBC, so a server can
 * put the same sessions behind another protocol. {@link Session} is the way in, and {@link
 * Database} is what the sessions on one folder share.
 *
 * <ul>
 *   <li>{@link Dispatcher} takes each {@link Request}. A query goes through {@link Queries} and the
 *       {@link PlanCache} to a {@link RunningQuery}, and any other statement to a class whose name
 *       ends in Command or Commands. {@link Definitions} commits those that edit the catalog.
 *   <li>{@link Authorization} checks a statement against its user's {@link Privileges}. {@link
 *       GrantedTables} is all that the user's queries can name, and {@link Secrecy} what their
 *       plans and errors must not tell.
 *   <li>{@link SystemTable} is the schema {@code sys}. The classes whose names end in Rows fill it,
 *       and {@link SystemRows} cuts it down for a user.
 * </ul>
 *
 * These share a package so that nothing outside it can run a command without those checks.
 */
package io.halite.session;
