/** Reads Liquibase's changelogs as migrations. Not public API. */
@NullMarked
package dev.driftgate.internal.tools.liquibase;

import org.jspecify.annotations.NullMarked;
