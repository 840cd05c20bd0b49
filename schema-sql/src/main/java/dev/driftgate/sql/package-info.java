/** The lexer, the parsing tools and the DDL writer that dialects build on. For dialect authors. */
@NullMarked
package dev.driftgate.sql;

import org.jspecify.annotations.NullMarked;
