package io.halite.planner.route;

import io.halite.planner.route.CubeState.Layout;
import java.util.BitSet;
import java.util.List;

/** For each slot, the positions of the layouts that have it. It tests 64 layouts at a time. */
final class LayoutIndex {
  private final BitSet[] bySlot;
  private final BitSet tables = new BitSet();
  private final BitSet cubes = new BitSet();

  LayoutIndex(List<Layout> layouts, int slotCount) {
    bySlot = new BitSet[slotCount];
    for (int slot = 0; slot < slotCount; slot++) {
      bySlot[slot] = new BitSet();
    }
    for (int position = 0; position < layouts.size(); position++) {
      Layout layout = layouts.get(position);
      (layout.entity().isTable() ? tables : cubes).set(position);
      for (int slot : layout.columnSlots()) {
        bySlot[slot].set(position);
      }
    }
  }

  /** Those of the right sort that have some way to each need. */
  BitSet covering(Request request) {
    BitSet covering = (BitSet) (request.question.isForTables() ? tables : cubes).clone();
    for (Request.Need<?> need : request.all) {
      BitSet satisfying = new BitSet();
      for (Request.Way<?> way : need.ways()) {
        BitSet having = (BitSet) covering.clone();
        BitSet slots = way.slots();
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
          having.and(bySlot[slot]);
        }
        satisfying.or(having);
      }
      covering = satisfying;
    }
    return covering;
  }
}
