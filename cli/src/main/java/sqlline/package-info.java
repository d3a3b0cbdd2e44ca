/**
 * The one class that must share sqlline's package, because the methods it overrides are not public.
 */
package sqlline;
