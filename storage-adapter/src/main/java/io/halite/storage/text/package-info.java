/** What CSV and JSON share: bytes as text, pieces for threads, and fields as typed values. */
package io.halite.storage.text;
