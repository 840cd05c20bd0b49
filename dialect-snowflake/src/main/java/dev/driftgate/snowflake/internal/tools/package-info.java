/** What other tools' settings mean on Snowflake. Not public API. */
@NullMarked
package dev.driftgate.snowflake.internal.tools;

import org.jspecify.annotations.NullMarked;
