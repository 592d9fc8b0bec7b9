#include "h264_headers.h"

/// nal_unit_type, Table 7-1.
typedef enum { unitSlice = 1, unitIDRSlice = 5, unitSPS = 7, unitPPS = 8 } UnitType;

/// 7.3.1.
static void putUnitHeader(BitWriter *unit, UnitType type, bool isReference) {
    putFlag(unit, false);                  // forbidden_zero_bit
    putBits(unit, 2, isReference ? 3 : 0); // nal_ref_idc
    putBits(unit, 5, type);
}

/// profile_idc and the byte of constraint flags after it, A.2.
static void putProfile(BitWriter *unit, VAProfile profile) {
    switch (profile) {
    case VAProfileH264ConstrainedBaseline:
        putBits(unit, 8, 66);
        putBits(unit, 8, 0xc0); // constraint_set0_flag and constraint_set1_flag
        break;
    case VAProfileH264Main:
        putBits(unit, 8, 77);
        putBits(unit, 8, 0);
        break;
    default:
        putBits(unit, 8, 100);
        putBits(unit, 8, 0);
        break;
    }
}

static void putCropping(BitWriter *unit, const VAEncSequenceParameterBufferH264 *sequence) {
    putFlag(unit, sequence->frame_cropping_flag);
    if (sequence->frame_cropping_flag) {
        putUnsigned(unit, sequence->frame_crop_left_offset);
        putUnsigned(unit, sequence->frame_crop_right_offset);
        putUnsigned(unit, sequence->frame_crop_top_offset);
        putUnsigned(unit, sequence->frame_crop_bottom_offset);
    }
}

/// 7.3.2.1.1. libavcodec uses only pic_order_cnt_type 0 and 2.
static void putSequenceParameterSet(BitWriter *unit, const H264Picture *picture) {
    const VAEncSequenceParameterBufferH264 *sequence = &picture->sequence;
    putUnitHeader(unit, unitSPS, true);
    putProfile(unit, picture->profile);
    putBits(unit, 8, sequence->level_idc);
    putUnsigned(unit, 0); // seq_parameter_set_id
    if (picture->profile == VAProfileH264High) {
        putUnsigned(unit, 1); // chroma_format_idc: 4:2:0
        putUnsigned(unit, 0); // bit_depth_luma_minus8
        putUnsigned(unit, 0); // bit_depth_chroma_minus8
        putFlag(unit, false); // qpprime_y_zero_transform_bypass_flag
        putFlag(unit, false); // seq_scaling_matrix_present_flag
    }
    putUnsigned(unit, sequence->seq_fields.bits.log2_max_frame_num_minus4);
    putUnsigned(unit, sequence->seq_fields.bits.pic_order_cnt_type);
    if (sequence->seq_fields.bits.pic_order_cnt_type == 0) {
        putUnsigned(unit, sequence->seq_fields.bits.log2_max_pic_order_cnt_lsb_minus4);
    }
    putUnsigned(unit, sequence->max_num_ref_frames);
    putFlag(unit, false); // gaps_in_frame_num_value_allowed_flag
    putUnsigned(unit, sequence->picture_width_in_mbs - 1);
    putUnsigned(unit, sequence->picture_height_in_mbs - 1);
    putFlag(unit, true); // frame_mbs_only_flag
    putFlag(unit, true); // direct_8x8_inference_flag
    putCropping(unit, sequence);
    putFlag(unit, false); // vui_parameters_present_flag
    putTrailingBits(unit);
}

/// 7.3.2.2. Deblocking may stay on: PCM counts as QP 0, at which it changes nothing (8.7.2.2).
static void putPictureParameterSet(BitWriter *unit, const H264Picture *picture) {
    putUnitHeader(unit, unitPPS, true);
    putUnsigned(unit, 0); // pic_parameter_set_id
    putUnsigned(unit, 0); // seq_parameter_set_id
    putFlag(unit, picture->parameters.pic_fields.bits.entropy_coding_mode_flag);
    putFlag(unit, false); // bottom_field_pic_order_in_frame_present_flag
    putUnsigned(unit, 0); // num_slice_groups_minus1
    putUnsigned(unit, 0); // num_ref_idx_l0_default_active_minus1
    putUnsigned(unit, 0); // num_ref_idx_l1_default_active_minus1
    putFlag(unit, false); // weighted_pred_flag
    putBits(unit, 2, 0);  // weighted_bipred_idc
    putSigned(unit, picture->parameters.pic_init_qp - 26);
    putSigned(unit, 0);   // pic_init_qs_minus26
    putSigned(unit, 0);   // chroma_qp_index_offset
    putFlag(unit, false); // deblocking_filter_control_present_flag
    putFlag(unit, false); // constrained_intra_pred_flag
    putFlag(unit, false); // redundant_pic_cnt_present_flag
    putTrailingBits(unit);
}

void writeH264ParameterSets(BitWriter *stream, const H264Picture *picture) {
    BitWriter unit = {0};
    putSequenceParameterSet(&unit, picture);
    moveUnitToStream(stream, &unit);
    putPictureParameterSet(&unit, picture);
    moveUnitToStream(stream, &unit);
}

/// 7.3.3.3. Nothing is predicted, so the sliding window is as good as any other marking.
static void putReferenceMarking(BitWriter *unit, bool isIDR) {
    if (isIDR) {
        putFlag(unit, false); // no_output_of_prior_pics_flag
        putFlag(unit, false); // long_term_reference_flag
    } else {
        putFlag(unit, false); // adaptive_ref_pic_marking_mode_flag
    }
}

/// 7.3.3.
void putH264SliceHeader(BitWriter *unit, const H264Picture *picture, const H264Slice *slice) {
    const VAEncSequenceParameterBufferH264 *sequence = &picture->sequence;
    bool isIDR = picture->parameters.pic_fields.bits.idr_pic_flag;
    bool isReference = isIDR || picture->parameters.pic_fields.bits.reference_pic_flag;
    bool isPredicted = h264SliceType(slice) == h264SliceP;

    putUnitHeader(unit, isIDR ? unitIDRSlice : unitSlice, isReference);
    putUnsigned(unit, slice->parameters.macroblock_address);
    putUnsigned(unit, h264SliceType(slice));
    putUnsigned(unit, 0); // pic_parameter_set_id
    putBits(unit, sequence->seq_fields.bits.log2_max_frame_num_minus4 + 4,
            picture->parameters.frame_num);
    if (isIDR) {
        putUnsigned(unit, slice->parameters.idr_pic_id);
    }
    if (sequence->seq_fields.bits.pic_order_cnt_type == 0) {
        putBits(unit, sequence->seq_fields.bits.log2_max_pic_order_cnt_lsb_minus4 + 4,
                slice->parameters.pic_order_cnt_lsb);
    }
    if (isPredicted) {
        putFlag(unit, false); // num_ref_idx_active_override_flag
        putFlag(unit, false); // ref_pic_list_modification_flag_l0
    }
    if (isReference) {
        putReferenceMarking(unit, isIDR);
    }
    if (isPredicted && picture->parameters.pic_fields.bits.entropy_coding_mode_flag) {
        putUnsigned(unit, slice->parameters.cabac_init_idc);
    }
    putSigned(unit, slice->parameters.slice_qp_delta);
}
