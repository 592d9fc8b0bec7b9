// Clauses are those of H.265.

#include "hevc.h"

#include "cabac.h"
#include "pcm.h"

/// nal_unit_type, Table 7-1.
typedef enum {
    unitTrailing = 1,
    unitIDR = 19,
    unitVPS = 32,
    unitSPS = 33,
    unitPPS = 34,
} UnitType;

enum {
    /// The base 2 logarithm of `blockSide`.
    blockSideLog2 = 4,
    /// The length of slice_pic_order_cnt_lsb.
    orderBitCount = 8,
    /// SliceQpY, which in a PCM picture only seeds the arithmetic coder.
    quantizer = 26,
};

/// 7.3.1.2.
static void putUnitHeader(BitWriter *unit, UnitType type) {
    putFlag(unit, false); // forbidden_zero_bit
    putBits(unit, 6, type);
    putBits(unit, 6, 0); // nuh_layer_id
    putBits(unit, 3, 1); // nuh_temporal_id_plus1
}

/// 7.3.3.
static void putProfileTierLevel(BitWriter *unit, int bitDepth) {
    const int mainProfile = 1;
    const int main10Profile = 2;
    int profile = bitDepth == 8 ? mainProfile : main10Profile;
    putBits(unit, 2, 0);  // general_profile_space
    putFlag(unit, false); // general_tier_flag
    putBits(unit, 5, profile);
    // general_profile_compatibility_flag: a Main stream is a Main 10 stream as well (A.3.2).
    for (int other = 0; other < 32; other++) {
        putFlag(unit, other == profile || other == main10Profile);
    }
    putFlag(unit, true);  // general_progressive_source_flag
    putFlag(unit, false); // general_interlaced_source_flag
    putFlag(unit, false); // general_non_packed_constraint_flag
    putFlag(unit, true);  // general_frame_only_constraint_flag
    putBits(unit, 32, 0); // 44 reserved bits
    putBits(unit, 12, 0);
    putBits(unit, 8, 186); // general_level_idc: 6.2, the highest, in thirtieths
}

/// The same in the VPS and the SPS: no picture is kept for reference or held back.
static void putPictureBuffering(BitWriter *unit) {
    putFlag(unit, true);  // sub_layer_ordering_info_present_flag
    putUnsigned(unit, 0); // max_dec_pic_buffering_minus1
    putUnsigned(unit, 0); // max_num_reorder_pics
    putUnsigned(unit, 0); // max_latency_increase_plus1
}

/// 7.3.2.1.
static void putVideoParameterSet(BitWriter *unit, const Surface *source) {
    putUnitHeader(unit, unitVPS);
    putBits(unit, 4, 0);       // vps_video_parameter_set_id
    putFlag(unit, true);       // vps_base_layer_internal_flag
    putFlag(unit, true);       // vps_base_layer_available_flag
    putBits(unit, 6, 0);       // vps_max_layers_minus1
    putBits(unit, 3, 0);       // vps_max_sub_layers_minus1
    putFlag(unit, true);       // vps_temporal_id_nesting_flag
    putBits(unit, 16, 0xffff); // vps_reserved_0xffff_16bits
    putProfileTierLevel(unit, source->bitDepth);
    putPictureBuffering(unit);
    putBits(unit, 6, 0);  // vps_max_layer_id
    putUnsigned(unit, 0); // vps_num_layer_sets_minus1
    putFlag(unit, false); // vps_timing_info_present_flag
    putFlag(unit, false); // vps_extension_flag
    putTrailingBits(unit);
}

/// Whole blocks, and a window that crops them. The window counts chroma samples (7.4.3.2.1), so
/// an odd side comes out one larger.
static void putPictureSize(BitWriter *unit, const Surface *source) {
    unsigned codedWidth = blocksCovering(source->width) * blockSide;
    unsigned codedHeight = blocksCovering(source->height) * blockSide;
    putUnsigned(unit, codedWidth);
    putUnsigned(unit, codedHeight);
    putFlag(unit, true);  // conformance_window_flag
    putUnsigned(unit, 0); // conf_win_left_offset
    putUnsigned(unit, (codedWidth - source->width) / 2);
    putUnsigned(unit, 0); // conf_win_top_offset
    putUnsigned(unit, (codedHeight - source->height) / 2);
}

/// Gives coding tree blocks, coding blocks and PCM blocks the same size, so that nothing splits,
/// and keeps every filter off the samples.
static void putCodingTools(BitWriter *unit, int bitDepth) {
    putUnsigned(unit, blockSideLog2 - 3); // log2_min_luma_coding_block_size_minus3
    putUnsigned(unit, 0);                 // log2_diff_max_min_luma_coding_block_size
    putUnsigned(unit, 0);                 // log2_min_luma_transform_block_size_minus2
    putUnsigned(unit, blockSideLog2 - 2); // log2_diff_max_min_luma_transform_block_size
    putUnsigned(unit, 0);                 // max_transform_hierarchy_depth_inter
    putUnsigned(unit, 0);                 // max_transform_hierarchy_depth_intra
    putFlag(unit, false);                 // scaling_list_enabled_flag
    putFlag(unit, false);                 // amp_enabled_flag
    putFlag(unit, false);                 // sample_adaptive_offset_enabled_flag
    putFlag(unit, true);                  // pcm_enabled_flag
    putBits(unit, 4, bitDepth - 1);       // pcm_sample_bit_depth_luma_minus1
    putBits(unit, 4, bitDepth - 1);       // pcm_sample_bit_depth_chroma_minus1
    putUnsigned(unit, blockSideLog2 - 3); // log2_min_pcm_luma_coding_block_size_minus3
    putUnsigned(unit, 0);                 // log2_diff_max_min_pcm_luma_coding_block_size
    putFlag(unit, true);                  // pcm_loop_filter_disabled_flag
}

/// 7.3.2.2.
static void putSequenceParameterSet(BitWriter *unit, const Surface *source) {
    putUnitHeader(unit, unitSPS);
    putBits(unit, 4, 0); // sps_video_parameter_set_id
    putBits(unit, 3, 0); // sps_max_sub_layers_minus1
    putFlag(unit, true); // sps_temporal_id_nesting_flag
    putProfileTierLevel(unit, source->bitDepth);
    putUnsigned(unit, 0); // sps_seq_parameter_set_id
    putUnsigned(unit, 1); // chroma_format_idc: 4:2:0
    putPictureSize(unit, source);
    putUnsigned(unit, source->bitDepth - 8); // bit_depth_luma_minus8
    putUnsigned(unit, source->bitDepth - 8); // bit_depth_chroma_minus8
    putUnsigned(unit, orderBitCount - 4);    // log2_max_pic_order_cnt_lsb_minus4
    putPictureBuffering(unit);
    putCodingTools(unit, source->bitDepth);
    putUnsigned(unit, 0); // num_short_term_ref_pic_sets
    putFlag(unit, false); // long_term_ref_pics_present_flag
    putFlag(unit, false); // sps_temporal_mvp_enabled_flag
    putFlag(unit, false); // strong_intra_smoothing_enabled_flag
    putFlag(unit, false); // vui_parameters_present_flag
    putFlag(unit, false); // sps_extension_present_flag
    putTrailingBits(unit);
}

/// 7.3.2.3, with every option off.
static void putPictureParameterSet(BitWriter *unit) {
    putUnitHeader(unit, unitPPS);
    putUnsigned(unit, 0);            // pps_pic_parameter_set_id
    putUnsigned(unit, 0);            // pps_seq_parameter_set_id
    putFlag(unit, false);            // dependent_slice_segments_enabled_flag
    putFlag(unit, false);            // output_flag_present_flag
    putBits(unit, 3, 0);             // num_extra_slice_header_bits
    putFlag(unit, false);            // sign_data_hiding_enabled_flag
    putFlag(unit, false);            // cabac_init_present_flag
    putUnsigned(unit, 0);            // num_ref_idx_l0_default_active_minus1
    putUnsigned(unit, 0);            // num_ref_idx_l1_default_active_minus1
    putSigned(unit, quantizer - 26); // init_qp_minus26
    putFlag(unit, false);            // constrained_intra_pred_flag
    putFlag(unit, false);            // transform_skip_enabled_flag
    putFlag(unit, false);            // cu_qp_delta_enabled_flag
    putSigned(unit, 0);              // pps_cb_qp_offset
    putSigned(unit, 0);              // pps_cr_qp_offset
    putFlag(unit, false);            // pps_slice_chroma_qp_offsets_present_flag
    putFlag(unit, false);            // weighted_pred_flag
    putFlag(unit, false);            // weighted_bipred_flag
    putFlag(unit, false);            // transquant_bypass_enabled_flag
    putFlag(unit, false);            // tiles_enabled_flag
    putFlag(unit, false);            // entropy_coding_sync_enabled_flag
    putFlag(unit, false);            // pps_loop_filter_across_slices_enabled_flag
    putFlag(unit, false);            // deblocking_filter_control_present_flag
    putFlag(unit, false);            // pps_scaling_list_data_present_flag
    putFlag(unit, false);            // lists_modification_present_flag
    putUnsigned(unit, 0);            // log2_parallel_merge_level_minus2
    putFlag(unit, false);            // slice_segment_header_extension_present_flag
    putFlag(unit, false);            // pps_extension_present_flag
    putTrailingBits(unit);
}

/// 7.3.6.1. A picture that the client meant as P becomes an I slice that keeps no references.
static void putSliceHeader(BitWriter *unit, bool isIDR, int32_t pictureOrder) {
    putUnitHeader(unit, isIDR ? unitIDR : unitTrailing);
    putFlag(unit, true); // first_slice_segment_in_pic_flag
    if (isIDR) {
        putFlag(unit, false); // no_output_of_prior_pics_flag
    }
    putUnsigned(unit, 0); // slice_pic_parameter_set_id
    putUnsigned(unit, 2); // slice_type: I
    if (!isIDR) {
        putBits(unit, orderBitCount, pictureOrder);
        putFlag(unit, false); // short_term_ref_pic_set_sps_flag
        putUnsigned(unit, 0); // num_negative_pics
        putUnsigned(unit, 0); // num_positive_pics
    }
    putSigned(unit, 0);    // slice_qp_delta
    putTrailingBits(unit); // byte_alignment, which has the same form
}

/// Turns one of the standard's initValues into H.264's slope and offset, 9.3.2.2.
static Probability probabilityFrom(int initialValue) {
    int slope = initialValue / 16 * 5 - 45;
    int offset = initialValue % 16 * 8 - 16;
    return initialProbability(slope, offset, quantizer);
}

/// 7.3.8.1, with one coding unit (7.3.8.5) in each coding tree unit.
static void putSliceData(BitWriter *unit, const Surface *source) {
    unsigned perRow = blocksCovering(source->width);
    unsigned count = perRow * blocksCovering(source->height);
    // The initValue of part_mode in an I slice.
    Probability partitionMode = probabilityFrom(184);
    Cabac cabac = startCabac(unit);
    for (unsigned address = 0; address < count; address++) {
        encodeDecision(&cabac, &partitionMode, true); // part_mode: PART_2Nx2N
        encodeTerminate(&cabac, true);                // pcm_flag
        putBlockSamples(unit, source, address % perRow, address / perRow);
        cabac = startCabac(unit);
        encodeTerminate(&cabac, address == count - 1); // end_of_slice_segment_flag
    }
}

void writeHEVCPicture(BitWriter *stream, const VAEncPictureParameterBufferHEVC *parameters,
                      const Surface *source) {
    bool isIDR = parameters->pic_fields.bits.idr_pic_flag;
    BitWriter unit = {0};
    if (isIDR) {
        putVideoParameterSet(&unit, source);
        moveUnitToStream(stream, &unit);
        putSequenceParameterSet(&unit, source);
        moveUnitToStream(stream, &unit);
        putPictureParameterSet(&unit);
        moveUnitToStream(stream, &unit);
    }
    putSliceHeader(&unit, isIDR, parameters->decoded_curr_pic.pic_order_cnt);
    putSliceData(&unit, source);
    moveUnitToStream(stream, &unit);
}
