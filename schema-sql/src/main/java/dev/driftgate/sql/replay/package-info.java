/** What a dialect tells a strict replay, and what the replay finds. */
@NullMarked
package dev.driftgate.sql.replay;

import org.jspecify.annotations.NullMarked;
