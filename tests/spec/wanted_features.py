"""The values that the good vectors must together give to each feature that the decoder notes."""

from collections.abc import Iterable

WIDTHS = (1, 2, 4, 8)

# Some vector has each of these, and some vector does not.
BOTH_WAYS = """
    gpu_decodable unknown_optional_flags later_stream full_short_form
    base_head base_pages base_big_endian base_float base_zigzag
    skippable_in_frame skippable_between_frames empty_skippable
    zstd_content_size zstd_checksum
    payload_as_long_as_chunk uneven_fields
    patched dictionary patched_dictionary index_past_dictionary several_grids
    repeated_distance several_groups_of_classes
    zigzag bias no_residuals filters_with_mask low_bits_in_block low_bits_in_seeds
    symbol_owns_all_slots symbol_owns_no_slot
    several_tiles unused_block_before_tiles first_state_below_2_15
    empty_piece unlisted_range name_keeps_bytes empty_name
"""

BOTH_WAYS_IN_PAGES = """
    several_in_chunk payload_as_long_as_chunk full stored
    head tail longest_record several_fields several_columns
    has_fill has_a has_b has_c has_unused_fill has_unused_a has_unused_b has_unused_c
    nothing_masked nothing_kept empty_bitmap no_gaps
    patched nothing_patched several_grids
    dictionary patched_dictionary dictionary_with_mask index_past_dictionary
    ranked_with_mask no_runs places_without_tier
    exempt_as_spared exempt_as_zero counts_with_mask no_events events_in_order
    zigzag biased empty_list lag_past_list
    dropped_residuals residual_loses_bits extras_without_unary
    rice_tail highest_class half_of_64_unary_bits half_of_32_extra_bits unused_extra_word
"""

BOTH_WAYS_IF_EXTENDED = """
    sum_lag_past_field odd_edges distances_in_runs
    skew plane several_sets several_bands short_last_row sweep_with_lags sweep_with_mask
"""

IF_EXTENDED: dict[str, Iterable[int]] = {
    **dict.fromkeys(BOTH_WAYS_IF_EXTENDED.split(), (0, 1)),
    "members": (0, 1, 2, 255),
    "columns": (1, 2, 255),
    "little_endian_member": (*WIDTHS, 3),
    "big_endian_member": (*WIDTHS, 3),
    "sum_lag": (1, 2, 127),
    "mask_before_sum": range(4),
    "class_of_run": range(18),
    "swept_width": WIDTHS,
    "channels": (1, 2, 3, 64),
    "taps": (0, 1, 48),
    "set_log": (0, 5, 21),
    "rate": (0, 255),
    "sweep_table": range(16),
    "sweep_k": range(63),
    "sweep_symbol": range(64),
    "limited_sum_of_bits": (-64, -32, 32, 64),
}

IN_PAGES: dict[str, Iterable[int]] = {
    **dict.fromkeys(BOTH_WAYS_IN_PAGES.split(), (0, 1)),
    "halves": (0, 2),
    "halves_of_stored": (0, 2),
    "little_endian_width": (*WIDTHS, 3),
    "big_endian_width": (*WIDTHS, 3),
    **{f"mask_of_width_{w}": range(4 if w >= 2 else 3) for w in (*WIDTHS, 3)},
    "form_of_mask": range(4),
    "form_of_patches": range(4),
    "map_of_width_1": (*range(4), 8, 9, 12),
    "map_of_width_2": (*range(4), 8, 9, 12),
    "map_of_width_3": (*range(6), 8, 9, 11, 12),
    "map_of_width_4": (*range(6), 8, 9, 11, 12),
    "map_of_width_8": (*range(7), 11, 12),
    "shifted_map": (2, 3, 4, 8, 9, 11),
    **{f"step_moved_at_width_{w}": (-1, 0, 1) for w in (4, 8)},
    **{f"pattern_of_width_{w}": (1, 2, 3) for w in WIDTHS},
    "mask_before_pattern": range(4),
    "low_bits_of_events": range(16),
    "rounds_to_infinity": (1,),
    "symbol_bits": range(1, 12),
    "tier": range(8),
    "order": range(4),
    "order_with_mask": range(4),
    "lags": range(3),
    "lags_with_mask": range(3),
    "lags_by_column": range(3),
    "order_by_column": range(4),
    "grade_bits": range(8),
    "k": range(65),
    **{f"rice_of_width_{w}": (0, 1) for w in WIDTHS},
    "plain_grade_among_rice": (0, 1),
}

WANTED: dict[str, Iterable[int]] = {
    **dict.fromkeys(BOTH_WAYS.split(), (0, 1)),
    "chunk_log": range(12, 22),
    "full_chunk_of_log": (12, 21),
    "footer_flags": range(4),
    "empty_frame_flags": range(4),
    "index_padding": (0, 8),
    "skippable_kind": (0, 1, 2, 65535, 65536, 2**32 - 1),
    "number_size": (1, 2, 8),
    "busy": (0, 1, 128, 255),
    "parted_tail": range(8),
    "pipeline": (0, 1, 2, 3, 5, 6, 7),
    "short_pipeline": (0, 1, 2, 3, 5, 6, 7),
    "sections": (1, 2, 16, 256),
    "base_inner": (0, 3, 5, 6),
    **{f"base_order_of_width_{w}": range({1: 1, 2: 3}.get(w, 2)) for w in WIDTHS},
    "fields": (1, 2, 3, 64),
    "head": range(8),
    "tail": range(8),
    "little_endian_width": WIDTHS,
    "big_endian_width": WIDTHS,
    **{f"mask_of_width_{w}": range(4 if w >= 4 else 3) for w in WIDTHS},
    "first_element_masked_by": (1, 2),
    "bitmap_depth": range(5),
    "bitmap_run_of": (0x00, 0xFF),
    "plain_bits": range(15),
    "map_of_width_1": range(4),
    "map_of_width_2": range(4),
    "map_of_width_4": (*range(6), 11),
    "map_of_width_8": (*range(7), 11),
    "shifted_map": (2, 3, 4, 11),
    **{f"step_moved_at_width_{w}": (-1, 0, 1) for w in (4, 8)},
    "rounds_to_infinity": (1,),
    "lags": range(5),
    "lags_with_mask": range(5),
    "filtered_width": WIDTHS,
    "level_bits": range(8),
    "k": range(65),
    **{f"tables_of_width_{w}": range(5) for w in WIDTHS},
    "precision": range(8, 13),
    "tile_log": range(6, 17),
    "escape_size": range(9),
    **IF_EXTENDED,
    **{f"page_{name}": values for name, values in IN_PAGES.items()},
}
