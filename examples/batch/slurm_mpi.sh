#!/bin/sh
# One sample from the GPUs of two nodes, a rank for each. Submit it again if it runs out of time.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=2:00:00
exec mpirun --bind-to none ampforge generate "p p > t t~ j j j" --events 100000000 --seed 1 \
  --device cuda --threads "$SLURM_CPUS_PER_TASK" --resume -o ttjjj.hdf5
