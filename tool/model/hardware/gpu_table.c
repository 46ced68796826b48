#include "model/hardware/gpu_table.h"

/* NVIDIA's products from Kepler on. A name in several rows is ambiguous, and is refused. Words that
 * do not change the capability (Ti, Super, Laptop, the memory size) are left out; gpu_key.c passes
 * over them. The Quadro M3000M to M5000M go by their chip, GM204. */
const struct gpu_kind gpu_table[] = {
    {30, ONLY_IF_NAMED, false, "Kepler", "GTX 770, K10",
     "K10,GRID K1,GRID K2,GRID K340,GRID K520,GTX 650,GTX 660,GTX 670,GTX 680,GTX 690,GTX 760,"
     "GTX 770,GTX 660M,GTX 670MX,GTX 675MX,GTX 680M,GTX 680MX,GTX 760M,GTX 765M,GTX 770M,"
     "GTX 780M,GTX 860M,GTX 870M,GTX 880M,GT 740,GT 645M,GT 650M,GT 745M,GT 750M,GT 755M,"
     "Quadro K420,Quadro K600,Quadro K2000,Quadro K2000D,Quadro K4000,Quadro K4200,Quadro K5000,"
     "Quadro K500M,Quadro K1000M,Quadro K1100M,Quadro K2000M,Quadro K2100M,Quadro K3000M,"
     "Quadro K3100M,Quadro K4000M,Quadro K4100M,Quadro K5000M,Quadro K5100M,NVS 510"},
    {35, ON_BOTH, false, "Kepler", "K40, K20",
     "K40,K40m,K40c,K40s,K40t,K20,K20m,K20c,K20s,K20X,K20Xm,GT 710,GT 720,920M,GTX 780,"
     "GTX TITAN,GTX TITAN Black,GTX TITAN Z,Quadro K5200,Quadro K6000,Quadro K510M,Quadro K610M"},
    {37, ON_BOTH, false, "Kepler", "K80", "K80"},
    {50, ON_BOTH, false, "Maxwell", "GTX 750",
     "GTX 750,GTX 745,GTX 850M,GTX 860M,GTX 950M,GTX 960M,M10,830M,840M,845M,920MX,930M,930MX,"
     "940M,940MX,945M,MX110,MX130,Quadro K620,Quadro K1200,Quadro K2200,Quadro K620M,"
     "Quadro K2200M,Quadro M500M,Quadro M520,Quadro M600M,Quadro M620,Quadro M1000M,"
     "Quadro M1200,Quadro M2000M,NVS 810"},
    {52, ON_BOTH, false, "Maxwell", "GTX 980, M60",
     "M4,M6,M40,M60,GTX 950,GTX 960,GTX 970,GTX 980,GTX 965M,GTX 970M,GTX 980M,GTX TITAN X,"
     "TITAN,Quadro M2000,Quadro M2200,Quadro M4000,Quadro M5000,Quadro M5500,Quadro M6000,"
     "Quadro M3000M,Quadro M4000M,Quadro M5000M"},
    {53, ONLY_IF_NAMED, true, "Maxwell", "Jetson Nano, TX1", "Jetson Nano,Jetson TX1,Tegra X1"},
    {60, ON_BOTH, false, "Pascal", "P100", "P100,Quadro GP100"},
    {61, ON_BOTH, false, "Pascal", "GTX 1080, P40",
     "P4,P6,P40,GT 1010,GT 1030,GTX 1050,GTX 1060,GTX 1070,GTX 1080,TITAN Xp,TITAN X Pascal,"
     "TITAN,MX150,MX230,MX250,MX330,MX350,P102-100,P104-100,P106-090,P106-100,Quadro P400,"
     "Quadro P500,Quadro P520,Quadro P600,Quadro P620,Quadro P1000,Quadro P2000,Quadro P2200,"
     "Quadro P3000,Quadro P3200,Quadro P4000,Quadro P4200,Quadro P5000,Quadro P5200,Quadro P6000"},
    {62, ONLY_IF_NAMED, true, "Pascal", "Jetson TX2",
     "Jetson TX2,Jetson TX2i,Jetson TX2 NX,Tegra X2"},
    {70, ON_BOTH, false, "Volta", "V100", "V100,V100S,V100D,V100X,TITAN V,TITAN,Quadro GV100"},
    {72, ONLY_IF_NAMED, true, "Volta", "Jetson Xavier",
     "Jetson Xavier,Jetson Xavier NX,DRIVE Xavier"},
    {75, ON_BOTH, false, "Turing", "T4, RTX 2080",
     "T4,T4G,T10,Quadro T400,Quadro T500,Quadro T550,Quadro T600,Quadro T1000,Quadro T1200,"
     "Quadro T2000,RTX 2060,RTX 2070,RTX 2080,GTX 1630,GTX 1650,GTX 1660,GTX 16 Series,"
     "TITAN RTX,TITAN,MX450,MX550,CMP 30HX,CMP 40HX,CMP 50HX,Quadro RTX,Quadro RTX 3000,"
     "Quadro RTX 4000,Quadro RTX 5000,Quadro RTX 6000,Quadro RTX 8000,RTX 3000,RTX 4000,"
     "RTX 5000,RTX 6000,RTX 8000"},
    {80, ON_BOTH, false, "Ampere", "A100, A30",
     "A100,A100D,A100L,A100X,A30,A30X,A800,AX800,CMP 170HX"},
    {86, ON_BOTH, false, "Ampere", "RTX 3090, A10",
     "A2,A10,A10G,A10M,A16,A40,MX570,MX570 A,RTX 2050,RTX 3050,RTX 3060,RTX 3070,RTX 3080,RTX 3090,"
     "RTX A400,RTX A500,RTX A1000,RTX A2000,RTX A3000,RTX A4000,RTX A4500,RTX A5000,RTX A5500,"
     "RTX A6000,RTX 30 Series,CMP 70HX,CMP 90HX,RTX 500,RTX 1000,RTX 2000,RTX 3000,RTX 4000,"
     "RTX 4500,RTX 5000,RTX 6000"},
    {87, ON_AARCH64, true, "Ampere", "Jetson Orin",
     "Jetson Orin,Jetson Orin NX,Jetson Orin Nano,DRIVE Orin,IGX Orin,Nano"},
    {88, ONLY_IF_NAMED, true, "Ampere", "", ""},
    {89, ON_BOTH, false, "Ada", "RTX 4090, L4",
     "L2,L4,L20,L40,L40G,L40S,RTX 4050,RTX 4060,RTX 4070,RTX 4080,RTX 4090,RTX 4090 D,"
     "RTX 40 Series,RTX 500 Ada,RTX 1000 Ada,RTX 2000 Ada,RTX 2000E Ada,RTX 3000 Ada,"
     "RTX 3500 Ada,RTX 4000 Ada,RTX 4500 Ada,RTX 5000 Ada,RTX 5880 Ada,RTX 6000 Ada"},
    {90, ON_BOTH, false, "Hopper", "H100, H200",
     "H100,H100L,H200,GH200,H800,H20,H20-3e,Grace Hopper"},
    {100, ON_BOTH, false, "Blackwell", "B200, GB200", "B100,B200,GB200,Grace Blackwell"},
    {103, ON_BOTH, false, "Blackwell", "B300, GB300", "B300,GB300,Grace Blackwell"},
    {107, ON_BOTH, false, "Rubin", "VR200", "VR200,Vera Rubin"},
    {110, ON_AARCH64, true, "Blackwell", "Jetson Thor",
     "Jetson Thor,DRIVE Thor,IGX Thor,Jetson T5000,Jetson T4000"},
    {120, ON_BOTH, false, "Blackwell", "RTX 5090",
     "RTX 5050,RTX 5060,RTX 5070,RTX 5080,RTX 5090,RTX 5090 D,RTX 5090 D v2,RTX 50 Series,"
     "RTX PRO 500,RTX PRO 1000,RTX PRO 2000,RTX PRO 3000,RTX PRO 4000,RTX PRO 4500,RTX PRO 5000,"
     "RTX PRO 6000,RTX PRO 6000D,RTX 6000D,RTX 500,RTX 1000,RTX 2000,RTX 3000,RTX 4000,RTX 4500,"
     "RTX 5000,RTX 6000"},
    {121, ON_AARCH64, false, "Blackwell", "DGX Spark", "GB10,DGX Spark,Grace Blackwell"},
    {0, ONLY_IF_NAMED, false, "", "", ""},
};

const struct cloud_machine cloud_machines[] = {
    /* Amazon EC2 and SageMaker */
    {"p2.", "K80"},
    {"p3.", "V100"},
    {"p3dn.", "V100"},
    {"p4d.", "A100"},
    {"p4de.", "A100"},
    {"p5.", "H100"},
    {"p5e.", "H200"},
    {"p5en.", "H200"},
    {"p6-b200.", "B200"},
    {"p6e-gb200.", "GB200"},
    {"p6-b300.", "B300"},
    {"g3.", "M60"},
    {"g3s.", "M60"},
    {"g4dn.", "T4"},
    {"g5.", "A10G"},
    {"g5g.", "T4G"},
    {"g6.", "L4"},
    {"gr6.", "L4"},
    {"g6e.", "L40S"},
    /* Google Compute Engine */
    {"a2-highgpu", "A100"},
    {"a2-megagpu", "A100"},
    {"a2-ultragpu", "A100"},
    {"a3-highgpu", "H100"},
    {"a3-megagpu", "H100"},
    {"a3-edgegpu", "H100"},
    {"a3-ultragpu", "H200"},
    {"a4-highgpu", "B200"},
    {"a4x-highgpu", "GB200"},
    {"g2-standard", "L4"},
    {"g4-standard", "RTX PRO 6000"},
    {NULL, NULL},
};
